// Every builtin type, in its usual and its odd spellings.
// RUN: ropt %s --allow-unregistered-dialect -o %t && golden < %t
// RUN: ropt %t --allow-unregistered-dialect --mlir-print-op-generic | ropt --allow-unregistered-dialect | cmp - %t

!pair = tuple<i8, f16>
!long = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, !pair>

func.func private @integers(i0, i1, si7, ui64, i16777215, i007, index, none)
func.func private @floats(f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ,
    f8E4M3B11FNUZ, f8E5M2, f8E5M2FNUZ, f8E8M0FNU, bf16, f16, tf32, f32, f64, f80, f128)
func.func private @vectors(vector<f32>, vector<3xindex>, vector<2x[8]xi1>)
func.func private @tensors(tensor<0x0xf32>, tensor<0xf32>, tensor<3 x ? x complex<f64>>,
    tensor<*xvector<2xi8>>, tensor<5xi8, "packed">)
func.func private @memrefs(memref<f32>, memref<*xi8, 2>, memref<3xmemref<?xi8>, "fast">,
    memref<3xi8, 7 : i32>, memref<3x5xi8, strided<[?, -1], offset: ?>, {bank = 1}>)
func.func private @defaults_are_dropped(memref<3xi8, affine_map<(i) -> (i)>, 0>,
    memref<3xi8, strided<[1], offset: 0>>)
func.func private @layouts(memref<3xi8, affine_map<(i)[n] -> (i + n)>>)
func.func private @nested(tuple<>, !pair, !long, (i1) -> (() -> ())) -> (() -> i1)
func.func private @unknown(!toy.box, !toy.box<(a) -> "b>">, !toy<"text">, !toy<box<1>>)
