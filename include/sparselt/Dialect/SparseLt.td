//===- SparseLt.td - The whole dialect ---------------------*- tablegen -*-===//

include "sparselt/Dialect/MatrixOps.td"
include "sparselt/Dialect/RowOps.td"
include "sparselt/Dialect/TileOps.td"
include "sparselt/Dialect/HopperOps.td"
include "sparselt/Dialect/LaneOps.td"
