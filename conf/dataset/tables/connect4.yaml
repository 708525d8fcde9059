_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/connect4
size: {rows: 67557, features: 42, classes: 3, smallest: 6449, largest: 44473}
credit: UCI Machine Learning Repository; PMLB, Epistasis Lab, University of Pennsylvania
terms: license not verified; PMLB is under MIT
note: The rows enumerate the positions of a game and are not observations.
url: https://raw.githubusercontent.com/EpistasisLab/pmlb/01b776de80d983c140b66d11eef9c731c897a2ba/datasets/classification
files: [connect-4/connect-4.tsv.gz]
separator: "\t"
target: target
categorical: [
  a1, a2, a3, a4, a5, a6, b1, b2, b3, b4, b5, b6, c1, c2, c3, c4, c5, c6, d1, d2, d3, d4, d5, d6,
  e1, e2, e3, e4, e5, e6, f1, f2, f3, f4, f5, f6, g1, g2, g3, g4, g5, g6,
]
