// The redist dialect. docs/dialect.md gives each op's meaning; redist-verify checks the layouts
// and the optional attributes, which IRDL cannot declare. Nor can it let the types of a variadic
// differ: redist-verify does all the checking of an op that is marked `mixed_types`.
irdl.dialect @redist {
  irdl.type @record {
    %fields = irdl.base "#builtin.string"
    irdl.parameters(fields: %fields)
  }

  // Annotations.

  irdl.operation @annotate {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %layout = irdl.base "#builtin.string"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"layout" = %layout}
  }

  // Work that linalg.generic cannot express.

  irdl.operation @reshape {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @barrier {
    %tile = irdl.base "!builtin.tensor"
    irdl.operands(input: %tile)
    irdl.results(result: %tile)
  }
  irdl.operation @unify {
    %tile = irdl.base "!builtin.tensor"
    irdl.operands(input: %tile)
    irdl.results(result: %tile)
  }
  irdl.operation @extend {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %low = irdl.base "#builtin.dense_array"
    %high = irdl.base "#builtin.dense_array"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"low" = %low, "high" = %high}
  }
  irdl.operation @fft {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %kind = irdl.base "#builtin.string"
    %dimension = irdl.base "#builtin.integer"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"kind" = %kind, "dimension" = %dimension}
  }
  irdl.operation @insert {
    %into = irdl.base "!builtin.tensor"
    %source = irdl.base "!builtin.tensor"
    %offsets = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(into: %into, source: %source, offsets: variadic %offsets)
    irdl.results(result: %result)
  }
  irdl.operation @shift {
    %into = irdl.base "!builtin.tensor"
    %source = irdl.base "!builtin.tensor"
    %offsets = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(into: %into, source: %source, offsets: variadic %offsets)
    irdl.results(result: %result)
  }
  irdl.operation @crop {
    %input = irdl.base "!builtin.tensor"
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    %dimensions = irdl.base "#builtin.dense_array"
    irdl.operands(input: %input, sizes: variadic %sizes)
    irdl.results(result: %result)
    irdl.attributes {"dimensions" = %dimensions}
  }
  irdl.operation @paste {
    %into = irdl.base "!builtin.tensor"
    %part = irdl.base "!builtin.tensor"
    irdl.operands(into: %into, part: %part)
    irdl.results(result: %into)
  }
  irdl.operation @index_update {
    %into = irdl.base "!builtin.tensor"
    %updates = irdl.base "!builtin.tensor"
    %indices = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %dimensions = irdl.base "#builtin.dense_array"
    %index_dimensions = irdl.base "#builtin.dense_array"
    irdl.operands(into: %into, updates: %updates, indices: variadic %indices)
    irdl.results(result: %result)
    irdl.attributes {"dimensions" = %dimensions, "index_dimensions" = %index_dimensions}
  }
  irdl.operation @sort attributes {mixed_types} {
    %inputs = irdl.base "!builtin.tensor"
    %results = irdl.base "!builtin.tensor"
    %dimension = irdl.base "#builtin.integer"
    %comparator = irdl.base "#builtin.symbol_ref"
    irdl.operands(inputs: variadic %inputs)
    irdl.results(results: variadic %results)
    irdl.attributes {"dimension" = %dimension, "comparator" = %comparator}
  }

  // Steps whose routes depend on data: see docs/routing.md.

  irdl.operation @routed_sort attributes {mixed_types} {
    %inputs = irdl.base "!builtin.tensor"
    %results = irdl.base "!builtin.tensor"
    %dimension = irdl.base "#builtin.integer"
    %comparator = irdl.base "#builtin.symbol_ref"
    irdl.operands(inputs: variadic %inputs)
    irdl.results(results: variadic %results)
    irdl.attributes {"dimension" = %dimension, "comparator" = %comparator}
  }
  irdl.operation @routed_lookup {
    %table = irdl.base "!builtin.tensor"
    %indices = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %dimensions = irdl.base "#builtin.dense_array"
    %index_dimensions = irdl.base "#builtin.dense_array"
    irdl.operands(table: %table, indices: variadic %indices)
    irdl.results(result: %result)
    irdl.attributes {"dimensions" = %dimensions, "index_dimensions" = %index_dimensions}
  }
  irdl.operation @routed_update {
    %into = irdl.base "!builtin.tensor"
    %updates = irdl.base "!builtin.tensor"
    %indices = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %dimensions = irdl.base "#builtin.dense_array"
    %index_dimensions = irdl.base "#builtin.dense_array"
    irdl.operands(into: %into, updates: %updates, indices: variadic %indices)
    irdl.results(result: %result)
    irdl.attributes {"dimensions" = %dimensions, "index_dimensions" = %index_dimensions}
  }
  irdl.operation @routed_search {
    %queries = irdl.base "!builtin.tensor"
    %table = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %comparator = irdl.base "#builtin.symbol_ref"
    irdl.operands(queries: %queries, table: %table)
    irdl.results(result: %result)
    irdl.attributes {"comparator" = %comparator}
  }

  // Distributed arrays: see docs/arrays.md.

  irdl.operation @zeros {
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @ones {
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @iota {
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @fill {
    %value = irdl.any
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(value: %value, sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @uniform {
    %seed = irdl.is i64
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(seed: %seed, sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @normal {
    %seed = irdl.is i64
    %sizes = irdl.is index
    %result = irdl.base "!builtin.tensor"
    irdl.operands(seed: %seed, sizes: variadic %sizes)
    irdl.results(result: %result)
  }
  irdl.operation @distribute {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @collect {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @fold {
    %input = irdl.base "!builtin.tensor"
    %initial = irdl.any
    %result = irdl.base "!builtin.tensor"
    %combiner = irdl.any
    irdl.operands(input: %input, initial: optional %initial)
    irdl.results(result: %result)
    irdl.attributes {"combiner" = %combiner}
  }
  irdl.operation @combine {
    %left = irdl.any
    %right = irdl.any
    %result = irdl.any
    %combiner = irdl.any
    irdl.operands(left: %left, right: %right)
    irdl.results(result: %result)
    irdl.attributes {"combiner" = %combiner}
  }

  // Steps, from the operand's layout to the result's.

  irdl.operation @slice {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @all_gather {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @all_to_all {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @permute {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @exchange {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @broadcast {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @scatter {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @gather {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @update_halo {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @reduce {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @all_reduce {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }
  irdl.operation @reduce_scatter {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    irdl.operands(input: %input)
    irdl.results(result: %result)
  }

  // One rank's tiles, sizes and indices.

  irdl.operation @empty {
    %result = irdl.base "!builtin.tensor"
    irdl.results(result: %result)
  }
  irdl.operation @wait {
    %tile = irdl.base "!builtin.tensor"
    irdl.operands(input: %tile)
    irdl.results(result: %tile)
  }
  irdl.operation @copy {
    %tile = irdl.base "!builtin.tensor"
    irdl.operands(input: %tile)
    irdl.results(result: %tile)
  }
  irdl.operation @size {
    %result = irdl.is index
    %index = irdl.base "#builtin.integer"
    irdl.results(result: %result)
    irdl.attributes {"index" = %index}
  }
  irdl.operation @global_index {
    %local = irdl.is index
    %result = irdl.is index
    %layout = irdl.base "#builtin.string"
    %dimension = irdl.base "#builtin.integer"
    irdl.operands(local: %local)
    irdl.results(result: %result)
    irdl.attributes {"layout" = %layout, "dimension" = %dimension}
  }
  irdl.operation @local_index {
    %global = irdl.is index
    %result = irdl.is index
    %layout = irdl.base "#builtin.string"
    %dimension = irdl.base "#builtin.integer"
    irdl.operands(global: %global)
    irdl.results(result: %result)
    irdl.attributes {"layout" = %layout, "dimension" = %dimension}
  }

  // A function on tiles: see docs/kernels.md.

  irdl.operation @call attributes {mixed_types} {
    %operands = irdl.any
    %results = irdl.base "!builtin.tensor"
    %callee = irdl.base "#builtin.string"
    irdl.operands(inputs: variadic %operands)
    irdl.results(outputs: variadic %results)
    irdl.attributes {"callee" = %callee}
  }

  // Per-rank regions: see docs/per-rank.md.

  irdl.operation @to_local {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %layout = irdl.base "#builtin.string"
    %ranks = irdl.base "#builtin.string"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"layout" = %layout, "ranks" = %ranks}
  }
  irdl.operation @to_global {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %layout = irdl.base "#builtin.string"
    %ranks = irdl.base "#builtin.string"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"layout" = %layout, "ranks" = %ranks}
  }
  irdl.operation @collective {
    %input = irdl.base "!builtin.tensor"
    %result = irdl.base "!builtin.tensor"
    %from = irdl.base "#builtin.string"
    %to = irdl.base "#builtin.string"
    %ranks = irdl.base "#builtin.string"
    irdl.operands(input: %input)
    irdl.results(result: %result)
    irdl.attributes {"from" = %from, "to" = %to, "ranks" = %ranks}
  }
  irdl.operation @instance {
    %result = irdl.is index
    %ranks = irdl.base "#builtin.string"
    irdl.results(result: %result)
    irdl.attributes {"ranks" = %ranks}
  }
}
