_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/stackoverflow_remote
size: {rows: 5594, features: 20, classes: 2, smallest: 575, largest: 5019}
credit: Stack Overflow Developer Survey; Julia Silge; R package modeldata
terms: license not verified; see the R package
url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/cc03c29690889dbe83089f5206e2422db8c3f71f/csv
files: [modeldata/stackoverflow.csv]
target: Remote
drop: [rownames]
categorical: [Country]
