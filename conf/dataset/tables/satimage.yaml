_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/satimage
size: {rows: 6435, features: 36, classes: 2, smallest: 626, largest: 5809}
credit: Srinivasan, University of Strathclyde
terms: license not verified
files: [satimage/sat.trn.txt, satimage/sat.tst.txt]
separator: \s+
has_header: false
labels: {4: class_4}
default_label: other
