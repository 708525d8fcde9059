_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/adult
size: {rows: 48842, features: 14, classes: 2, smallest: 11687, largest: 37155}
credit: Kohavi and Becker; US Census Bureau
terms: license not verified
url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
files: [adult-train.csv, adult-test.csv]
comment: "|"  # UCI's test file starts with a comment line.
columns: [
  age, workclass, fnlwgt, education, education-num, marital-status, occupation, relationship, race,
  sex, capital-gain, capital-loss, hours-per-week, native-country, income,
]
labels: {<=50K.: <=50K, '>50K.': '>50K'}
categorical: [
  workclass, education, marital-status, occupation, relationship, race, sex, native-country,
]
