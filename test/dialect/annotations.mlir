// RUN: redist-opt --redist-verify --split-input-file --verify-diagnostics %s

func.func @annotate(%x: tensor<6x?xf32>) {
  %sound = "redist.annotate"(%x) {layout = "[6{x}, ?] mesh(x=2, y=4)", open = array<i64: 1>,
      priorities = array<i64: 0, 1>, replicated = "y:(1)2"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{in column 4 of the layout "[6{z}, ?] mesh(x=2)"}}
  %0 = "redist.annotate"(%x) {layout = "[6{z}, ?] mesh(x=2)"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{the layout has 1 dimensions, but tensor<6x?xf32> has 2}}
  %1 = "redist.annotate"(%x) {layout = "[6] mesh(x=2)"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{differ in the extent of dimension 0}}
  %2 = "redist.annotate"(%x) {layout = "[?, 3] mesh(x=2)"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{must have its operand's type}}
  %3 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)"} : (tensor<6x?xf32>) -> tensor<6x?xi32>
  // expected-error @+1 {{redist.annotate has no attribute 'producr'}}
  %4 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)", producr} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{the open dimension 2 is not one of the tensor's 2}}
  %5 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)", open = array<i64: 2>} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{written as array<i64: ...>}}
  %6 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)", open = "0"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{'priorities' needs a number from 0 for each of 2 dimensions}}
  %7 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)", priorities = array<i64: 0>} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  // expected-error @+1 {{in 'replicated':}}
  %8 = "redist.annotate"(%x) {layout = "[6, ?] mesh(x=2)", replicated = "y"} : (tensor<6x?xf32>) -> tensor<6x?xf32>
  return
}

// -----

// expected-error @below {{argument 0: there is no attribute 'redist.layuot'}}
// expected-error @below {{argument 1: redist.element "ui16" and i32 differ in size}}
// expected-error @below {{result 0: the layout [5] and tensor<6xi32> differ}}
func.func @ports(%x: tensor<6xi32> {redist.layuot = "[6] mesh(x=2)"}, %y: tensor<6xi32> {redist.element = "ui16"}) -> (tensor<6xi32> {redist.layout = "[5] mesh(x=2)"}) {
  return %x : tensor<6xi32>
}

// -----

// expected-error @+1 {{this release reads redist.version 1 to 2, not 3}}
module attributes {redist.version = 3} {}

// -----

func.func @step_without_version(%x: tensor<6xi32, "[6] mesh(x=2)">) {
  // expected-error @+1 {{'redist.slice' works on tiles, so its module needs the attribute redist.version = 2}}
  %0 = "redist.slice"(%x) : (tensor<6xi32, "[6] mesh(x=2)">) -> tensor<3xi32, "[6{x}] mesh(x=2)">
  return
}
