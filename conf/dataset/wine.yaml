_target_: skewmetric.datasets.packaged.ScikitLearn
name: wine
table: wine
size: {rows: 178, features: 13, classes: 3, smallest: 48, largest: 71}
credit: Aeberhard and Forina 1992
terms: cite the donors
loader: wine
classes: {class_0: cultivar 1, class_1: cultivar 2, class_2: cultivar 3}
positive: [cultivar 1, cultivar 3]
