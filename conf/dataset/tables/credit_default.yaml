_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/credit_default
size: {rows: 30000, features: 23, classes: 2, smallest: 6636, largest: 23364}
credit: Yeh and Lien 2009; UCI Machine Learning Repository
terms: license not verified
url: https://raw.githubusercontent.com/manu4xever/UCI_credit_card/4286e864ee5aa73352deea43374d9e35e72dddd0
files: [UCI_Credit_Card.csv]
drop: [ID]
categorical: [SEX, EDUCATION, MARRIAGE]
