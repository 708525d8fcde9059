_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/oil
size: {rows: 937, features: 48, classes: 2, smallest: 41, largest: 896}
credit: Kubat, Holte and Matwin 1998
terms: license not verified
url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
files: [oil-spill.csv]
has_header: false
drop: [0]  # the patch number
