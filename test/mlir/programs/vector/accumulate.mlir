// RUN: ropt --lower %s | ropt --interpret | diff - accumulate.out

#a = affine_map<(i, j, k) -> (i, k)>
#b = affine_map<(i, j, k) -> (j, k)>
#c = affine_map<(i, j, k) -> (i, j)>
#product = {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"]}
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}

func.func @integers(%m: vector<2x3xi8>, %bound: index) {
  %row = vector.extract %m[1] : vector<3xi8> from vector<2x3xi8>
  %0 = vector.reduction <minsi>, %row : vector<3xi8> into i8
  vector.print %0 : i8
  %some = vector.create_mask %bound : vector<3xi1>
  %1 = vector.mask %some { vector.reduction <maxsi>, %row : vector<3xi8> into i8 } : vector<3xi1> -> i8
  vector.print %1 : i8
  %pair = arith.constant dense<[10, 20]> : vector<2xi8>
  %2 = vector.multi_reduction <add>, %m, %pair [1] : vector<2x3xi8> to vector<2xi8>
  vector.print %2 : vector<2xi8>
  %box = vector.create_mask %bound, %bound : vector<2x3xi1>
  %3 = vector.mask %box { vector.multi_reduction <mul>, %m, %row [0] : vector<2x3xi8> to vector<3xi8> } : vector<2x3xi1> -> vector<3xi8>
  vector.print %3 : vector<3xi8>
  %4:2 = vector.scan <add>, %m, %pair {inclusive = false, reduction_dim = 1} : vector<2x3xi8>, vector<2xi8>
  vector.print %4#0 : vector<2x3xi8>
  vector.print %4#1 : vector<2xi8>
  %5:2 = vector.scan <xor>, %m, %row {inclusive = true, reduction_dim = 0} : vector<2x3xi8>, vector<3xi8>
  vector.print %5#0 : vector<2x3xi8>
  // The factors are extended before they are multiplied.
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %6 = vector.contract #product %m, %m, %ones : vector<2x3xi8>, vector<2x3xi8> into vector<2x2xi32>
  vector.print %6 : vector<2x2xi32>
  %steps = vector.constant_mask [1, 2, 2] : vector<2x2x3xi1>
  %7 = vector.mask %steps { vector.contract #product %m, %m, %ones : vector<2x3xi8>, vector<2x3xi8> into vector<2x2xi32> } : vector<2x2x3xi1> -> vector<2x2xi32>
  vector.print %7 : vector<2x2xi32>
  return
}

func.func @floats(%v: vector<3xf32>, %near: vector<1xf32>, %bound: index) {
  // The sum goes in order: the 1 is lost in the large first lane.
  %half = arith.constant 0.5 : f32
  %0 = vector.reduction <add>, %v, %half : vector<3xf32> into f32
  vector.print %0 : f32
  %none = vector.create_mask %bound : vector<3xi1>
  %1 = vector.mask %none { vector.reduction <add>, %v : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %1 : f32
  %2 = vector.contract #dot %v, %v, %half : vector<3xf32>, vector<3xf32> into f32
  vector.print %2 : f32
  %3 = vector.outerproduct %v, %half : vector<3xf32>, f32
  vector.print %3 : vector<3xf32>
  %start = vector.broadcast %half : f32 to vector<f32>
  %4:2 = vector.scan <maximumf>, %v, %start {inclusive = false, reduction_dim = 0} : vector<3xf32>, vector<f32>
  vector.print %4#0 : vector<3xf32>
  // 4097² needs 25 bits, so only a fused product leaves the 1.
  %minus = arith.constant dense<-16785408.0> : vector<1xf32>
  %5 = vector.fma %near, %near, %minus : vector<1xf32>
  vector.print %5 : vector<1xf32>
  %acc = vector.broadcast %minus : vector<1xf32> to vector<1x1xf32>
  %6 = vector.outerproduct %near, %near, %acc : vector<1xf32>, vector<1xf32>
  vector.print %6 : vector<1x1xf32>
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 100], [-4, -5, 6]]> : vector<2x3xi8>
  %v = arith.constant dense<[1.0e8, 1.0, -1.0e8]> : vector<3xf32>
  %near = arith.constant dense<4097.0> : vector<1xf32>
  %two = arith.constant 2 : index
  %negative = arith.constant -3 : index
  call @integers(%m, %two) : (vector<2x3xi8>, index) -> ()
  call @floats(%v, %near, %negative) : (vector<3xf32>, vector<1xf32>, index) -> ()
  return
}
