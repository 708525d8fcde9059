_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/abalone
table: abalone
size: {rows: 4177, features: 8, classes: 2, smallest: 391, largest: 3786}
credit: Nash, Marine Research Laboratories, Taroona; Waugh 1995
terms: license not verified
url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
files: [abalone.csv]
columns: [
  Sex, Length, Diameter, Height, Whole weight, Shucked weight, Viscera weight, Shell weight, rings,
]
labels: {7: rings_7}
default_label: other
categorical: [Sex]
