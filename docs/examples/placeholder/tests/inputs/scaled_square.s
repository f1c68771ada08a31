.macro scaled_square result, i, scale
	movq \i, \result
	imulq \i, \result
	imulq \scale, \result
.endm
