_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/churn
size: {rows: 5000, features: 19, classes: 2, smallest: 707, largest: 4293}
credit: MLC++, SGI; R package modeldata
terms: license not verified; see the R package
note: The data is synthetic.
url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/cc03c29690889dbe83089f5206e2422db8c3f71f/csv
files: [modeldata/mlc_churn.csv]
target: churn
drop: [rownames]
categorical: [state, area_code, international_plan, voice_mail_plan]
