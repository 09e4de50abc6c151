!t = tensor<2xi32>
shard.grid @grid(shape = 2x2)

func.func private @row_sum(%x: !t) -> !t {
  %sum = shard.all_reduce %x on @grid grid_axes = [1] : !t -> !t
  return %sum : !t
}

func.func private @steps(%x: !t, %first: index, %end: index, %shifts: i1, %limit: i32) -> !t {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %a = scf.for %i = %first to %end step %two iter_args(%y = %x) -> !t {
    %sum = func.call @row_sum(%y) : (!t) -> !t
    scf.yield %sum : !t
  }
  %b = scf.if %shifts -> !t {
    %moved = shard.shift %a on @grid grid_axes = [1] shift_axis = 1 offset = 1 rotate : !t -> !t
    scf.yield %moved : !t
  } else {
    scf.yield %a : !t
  }
  %c = scf.while (%y = %b) : (!t) -> !t {
    %sum = func.call @row_sum(%y) : (!t) -> !t
    %cell = tensor.extract %sum[%zero] : !t
    %more = arith.cmpi slt, %cell, %limit : i32
    scf.condition(%more) %sum : !t
  } do {
  ^bb0(%y: !t):
    scf.yield %y : !t
  }
  // A rank that had left early would be missed here.
  %all = shard.all_gather %c on @grid grid_axes = [0] gather_axis = 0 : !t -> tensor<4xi32>
  %other = tensor.extract_slice %all[1][2][1] : tensor<4xi32> to !t
  %result = arith.addi %c, %other : !t
  return %result : !t
}

func.func @known(%x: !t) -> !t {
  %zero = arith.constant 0 : index
  %limit = arith.constant 99 : i32
  %row = shard.process_multi_index on @grid axes = [0] : index
  %shifts = arith.cmpi eq, %row, %zero : index
  %y = call @steps(%x, %zero, %row, %shifts, %limit) : (!t, index, index, i1, i32) -> !t
  return %y : !t
}

func.func @unknown(%x: !t, %first: index, %end: index, %shifts: i1, %limit: i32) -> !t {
  %y = call @steps(%x, %first, %end, %shifts, %limit) : (!t, index, index, i1, i32) -> !t
  return %y : !t
}
