_target_: skewmetric.datasets.packaged.Keel
name: ionosphere
table: ionosphere
size: {rows: 351, features: 33, classes: 2, smallest: 126, largest: 225}
credit: Sigillito et al. 1989
terms: cite the donors
classes: {g: good, b: bad}
