// A script for transform-interpreter. It bufferizes, and then cuts each elementwise linalg.generic,
// stencils among them, into vectors of 64 cells along its last loop.
!op = !transform.any_op
!loop = !transform.op<"scf.for">
#p = #linalg.iterator_type<parallel>

module attributes {transform.with_named_sequence} {
  // Leaves out what upstream would get wrong: it tiles only simple subscripts, and packs i1 in bits.
  transform.named_sequence @mark(%op: !op {transform.readonly}) {
    transform.match.structured %op : !op {
    ^bb0(%generic: !op):
      transform.match.structured.body %generic {elementwise} : !op
    }
    %byte = transform.param.constant 8 : i64 -> !transform.param<i64>
    %operands = transform.get_operand %op[all] : (!op) -> !transform.any_value
    transform.foreach %operands : !transform.any_value {
    ^bb0(%operand: !transform.any_value):
      %bits = transform.match.structured.elemental_bitwidth %operand
          : (!transform.any_value) -> !transform.param<i64>
      transform.match.param.cmpi ge %bits, %byte : !transform.param<i64>
    }
    transform.annotate %op "fits" : !op
    transform.yield
  }

  transform.named_sequence @tidy(%module: !op {transform.readonly}) {
    transform.apply_cse to %module : !op
    transform.apply_patterns to %module { transform.apply_patterns.canonicalization } : !op
    transform.yield
  }

  transform.named_sequence @__transform_main(%tensors: !op {transform.consumed}) {
    // A memref.copy of a slice would call a library that moves one cell at a time.
    %module = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %tensors
        {bufferize_function_boundaries = true, allow_return_allocs_from_loops = true,
         memcpy_op = "linalg.copy"} : (!op) -> !op
    transform.include @tidy failures(propagate) (%module) : (!op) -> ()

    %generics = transform.structured.match ops{["linalg.generic"]} in %module : (!op) -> !op
    transform.foreach %generics : !op {
    ^bb0(%generic: !op):
      transform.sequence %generic : !op failures(suppress) {
      ^bb0(%op: !op):
        transform.include @mark failures(propagate) (%op) : (!op) -> ()
      }
    }

    %ops1 = transform.structured.match attributes {fits, iterator_types = [#p]}
        in %module : (!op) -> !op
    %tiled1, %for1:1 = transform.structured.tile_using_for %ops1 tile_sizes [64]
        : (!op) -> (!op, !loop)
    %ops2 = transform.structured.match attributes {fits, iterator_types = [#p, #p]}
        in %module : (!op) -> !op
    %tiled2, %for2:2 = transform.structured.tile_using_for %ops2 tile_sizes [1, 64]
        : (!op) -> (!op, !loop, !loop)
    %ops3 = transform.structured.match attributes {fits, iterator_types = [#p, #p, #p]}
        in %module : (!op) -> !op
    %tiled3, %for3:3 = transform.structured.tile_using_for %ops3 tile_sizes [1, 1, 64]
        : (!op) -> (!op, !loop, !loop, !loop)
    %ops4 = transform.structured.match attributes {fits, iterator_types = [#p, #p, #p, #p]}
        in %module : (!op) -> !op
    %tiled4, %for4:4 = transform.structured.tile_using_for %ops4 tile_sizes [1, 1, 1, 64]
        : (!op) -> (!op, !loop, !loop, !loop, !loop)

    // Only the last vector of a row then needs a mask. A loop that 64 divides cannot be peeled.
    %inner = transform.merge_handles %for1#0, %for2#1, %for3#2, %for4#3 : !loop
    transform.sequence %inner : !loop failures(suppress) {
    ^bb0(%loops: !loop):
      %whole, %rest = transform.loop.peel %loops : (!loop) -> (!op, !op)
    }
    transform.include @tidy failures(propagate) (%module) : (!op) -> ()

    transform.sequence %module : !op failures(suppress) {
    ^bb0(%root: !op):
      %tiles1 = transform.structured.match attributes {fits, iterator_types = [#p]}
          in %root : (!op) -> !op
      transform.structured.vectorize %tiles1 vector_sizes [64] : !op
      %tiles2 = transform.structured.match attributes {fits, iterator_types = [#p, #p]}
          in %root : (!op) -> !op
      transform.structured.vectorize %tiles2 vector_sizes [1, 64] : !op
      %tiles3 = transform.structured.match attributes {fits, iterator_types = [#p, #p, #p]}
          in %root : (!op) -> !op
      transform.structured.vectorize %tiles3 vector_sizes [1, 1, 64] : !op
      %tiles4 = transform.structured.match attributes {fits, iterator_types = [#p, #p, #p, #p]}
          in %root : (!op) -> !op
      transform.structured.vectorize %tiles4 vector_sizes [1, 1, 1, 64] : !op
    }
    transform.apply_patterns to %module {
      transform.apply_patterns.vector.lower_masked_transfers
    } : !op
    transform.apply_patterns to %module {
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
      transform.apply_patterns.canonicalization
    } : !op
    transform.yield
  }
}
