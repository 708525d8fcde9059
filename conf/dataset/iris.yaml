_target_: skewmetric.datasets.packaged.ScikitLearn
name: iris
table: iris
size: {rows: 150, features: 4, classes: 3, smallest: 50, largest: 50}
credit: Fisher 1936
terms: cite the donors
loader: iris
