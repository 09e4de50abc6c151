func.func @differences(%x: tensor<13xi64> {redist.layout = "[13{x}] mesh(x=4)"}) -> tensor<12xi64> {
  %a = tensor.extract_slice %x[0] [12] [1] : tensor<13xi64> to tensor<12xi64>
  %b = tensor.extract_slice %x[1] [12] [1] : tensor<13xi64> to tensor<12xi64>
  %y = arith.subi %b, %a : tensor<12xi64>
  return %y : tensor<12xi64>
}
func.func @forward(%x: tensor<13xi64> {redist.layout = "[13{x}] mesh(x=4)"}) -> tensor<13xi64> {
  %s = arith.muli %x, %x : tensor<13xi64>
  %w = "redist.extend"(%s) {low = array<i64: 0>, high = array<i64: 2>} : (tensor<13xi64>) -> tensor<15xi64>
  %a = tensor.extract_slice %w[0] [13] [1] : tensor<15xi64> to tensor<13xi64>
  %b = tensor.extract_slice %w[2] [13] [1] : tensor<15xi64> to tensor<13xi64>
  %y = arith.subi %b, %a : tensor<13xi64>
  return %y : tensor<13xi64>
}
func.func @overwrite(%x: tensor<?xi64> {redist.layout = "[?0] mesh(x=4)"}, %y: tensor<?xi64> {redist.layout = "[?1] mesh(x=4)"}) -> tensor<?xi64> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?xi64>
  %start = "redist.crop"(%x, %n) {dimensions = array<i64: 0>} : (tensor<?xi64>, index) -> tensor<?xi64>
  %sum = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%y : tensor<?xi64>) outs(%start : tensor<?xi64>) {
  ^bb0(%a: i64, %b: i64):
    %s = arith.addi %a, %b : i64
    linalg.yield %s : i64
  } -> tensor<?xi64>
  %z = "redist.paste"(%x, %sum) : (tensor<?xi64>, tensor<?xi64>) -> tensor<?xi64>
  return %z : tensor<?xi64>
}
