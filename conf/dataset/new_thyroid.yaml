_target_: skewmetric.datasets.packaged.Keel
name: new_thyroid
table: new_thyroid
size: {rows: 215, features: 5, classes: 3, smallest: 30, largest: 150}
credit: Coomans et al. 1983
terms: cite the donors
files: newthyroid/newthyroid.dat
classes: {1: normal, 2: hyper, 3: hypo}
