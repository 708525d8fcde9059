_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/ann_thyroid
size: {rows: 7200, features: 21, classes: 3, smallest: 166, largest: 6666}
credit: PMLB, Epistasis Lab, University of Pennsylvania
terms: license not verified; PMLB is under MIT
url: https://raw.githubusercontent.com/EpistasisLab/pmlb/01b776de80d983c140b66d11eef9c731c897a2ba/datasets/classification
files: [ann-thyroid/ann-thyroid.tsv.gz]
separator: "\t"
target: target
