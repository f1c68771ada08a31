// Attributes other than numbers, and the order of their aliases.
// RUN: ropt %s --allow-unregistered-dialect -o %t && golden < %t
// RUN: ropt %t --allow-unregistered-dialect --mlir-print-op-generic | ropt --allow-unregistered-dialect | cmp - %t

#shift = affine_map<(i) -> (i + 1)>
"t.plain"() {"two words", s = "tab\t \"é\" \\ \00", t = "x" : i8, r = @a::@"b c", n = {z = unit, y = [[], i1]}} : () -> ()
"t.arrays"() {a = array<i1: true, false>, b = array<i8>, c = array<ui8: 255>, d = array<f32: 0.5, 0x7F800000>, e = array<i128: -1>} : () -> ()
"t.dense"() {
  a = dense<[[1, 2], [3, 4]]> : vector<2x2xi8>, b = dense<[7, 7]> : tensor<2xindex>,
  c = dense<> : tensor<3x0xf32>, d = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f16>>,
  e = dense<"0x01000200"> : tensor<2xi16>, f = dense<"0x05"> : tensor<3xi1>,
  g = dense<[">", "b"]> : tensor<2x!toy.text>, h = dense<[-1, // a > in a comment
    2]> : tensor<2xi70>
} : () -> ()
"t.hex"() {a = dense<"0x0100000000000000000000000080"> : vector<112xi1>} : () -> ()
"t.sparse"() {a = sparse<[[0, 1], [2, 0]], [1.5, 2.5]> : tensor<3x2xf32>, b = sparse<> : tensor<3xi8>, c = sparse<1, 9> : tensor<2x2xi8>} : () -> ()
"t.resources"() {a = dense_resource<weights> : tensor<2xi16>, b = dense_resource<absent> : tensor<2xi16>} : () -> ()
"t.distinct"() {a = distinct[9]<>, b = distinct[4]<"id">, c = distinct[9]<>, d = distinct[5]<"id">} : () -> ()
"t.dialects"() {a = #arith.overflow<nuw, nsw>, b = #arith<fastmath<nnan>>, c = #toy.pi<3> : f32, d = #toy<1 2>} : () -> ()
"t.order"() ({
  "t.inner"() {a = affine_set<(i) : (i >= 0)>, b = #shift} : () -> ()
}) {a = affine_map<() -> (3)>} : () -> memref<3xi8, affine_map<(i) -> (i * 2)>>

{-#
  dialect_resources: { builtin: { unused: "0x0100000000", weights: "0x0200000001000200" } },
  external_resources: { other_tool: { verbose: true, plan: "a,b" } }
#-}
