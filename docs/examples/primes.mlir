// Counts the primes below a million with the sieve of Eratosthenes.

func.func @count_primes(%limit: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %false = arith.constant false

  %is_prime = memref.alloc(%limit) : memref<?xi1>
  affine.for %n = 0 to %limit {
    affine.store %true, %is_prime[%n] : memref<?xi1>
  }

  %count = scf.for %n = %c2 to %limit step %c1 iter_args(%found = %c0) -> index {
    %prime = memref.load %is_prime[%n] : memref<?xi1>
    %next = scf.if %prime -> index {
      %square = arith.muli %n, %n : index
      scf.for %multiple = %square to %limit step %n {
        memref.store %false, %is_prime[%multiple] : memref<?xi1>
      }
      %more = arith.addi %found, %c1 : index
      scf.yield %more : index
    } else {
      scf.yield %found : index
    }
    scf.yield %next : index
  }

  memref.dealloc %is_prime : memref<?xi1>
  return %count : index
}

func.func @main() {
  %limit = arith.constant 1000000 : index
  %count = call @count_primes(%limit) : (index) -> index
  vector.print %count : index
  return
}
