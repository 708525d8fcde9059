_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/wine_quality
size: {rows: 6497, features: 12, classes: 5, smallest: 198, largest: 2836}
credit: Cortez, Cerdeira, Almeida, Matos and Reis 2009
terms: research use; cite doi:10.1016/j.dss.2009.05.016
note: Grade 3 is merged into 4, and 9 into 8.
url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
files: [winequality-white.csv, winequality-red.csv]
columns: [
  fixed acidity, volatile acidity, citric acid, residual sugar, chlorides, free sulfur dioxide,
  total sulfur dioxide, density, pH, sulphates, alcohol, quality,
]
file_columns: {colour: [white, red]}
labels: {3: 4, 9: 8}
categorical: [colour]
