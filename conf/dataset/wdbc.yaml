_target_: skewmetric.datasets.packaged.ScikitLearn
name: wdbc
table: wdbc
size: {rows: 569, features: 30, classes: 2, smallest: 212, largest: 357}
credit: Wolberg, Mangasarian and Street 1995
terms: cite the donors
loader: breast_cancer
classes: {benign: benign, malignant: malignant}
