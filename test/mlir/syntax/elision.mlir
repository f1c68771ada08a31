// Only constants that are large and not all equal are left out.
// RUN: ropt %s --mlir-elide-elementsattrs-if-larger=2 | ropt | FileCheck %s

// CHECK: dense<[1, 2]> : vector<2xi8>
%few = arith.constant dense<[1, 2]> : vector<2xi8>
// CHECK: dense<1> : vector<3xi8>
%equal = arith.constant dense<1> : vector<3xi8>
// CHECK: dense_resource<__elided__> : vector<3xi8>
%many = arith.constant dense<[1, 2, 3]> : vector<3xi8>
