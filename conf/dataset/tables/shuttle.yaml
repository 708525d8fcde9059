_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/shuttle
table: shuttle
size: {rows: 58000, features: 9, classes: 7, smallest: 10, largest: 45586}
credit: PMLB, Epistasis Lab, University of Pennsylvania
terms: license not verified; PMLB is under MIT
url: https://raw.githubusercontent.com/EpistasisLab/pmlb/01b776de80d983c140b66d11eef9c731c897a2ba/datasets/classification
files: [shuttle/shuttle.tsv.gz]
separator: "\t"
target: target
