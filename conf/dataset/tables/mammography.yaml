_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/mammography
size: {rows: 11183, features: 6, classes: 2, smallest: 260, largest: 10923}
credit: Woods, Doss, Bowyer, Solka, Priebe and Kegelmeyer 1993
terms: license not verified
url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
files: [mammography.csv]
has_header: false
labels: {"'-1'": -1, "'1'": 1}
