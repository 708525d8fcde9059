_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/student_dropout
size: {rows: 4424, features: 36, classes: 3, smallest: 794, largest: 2209}
credit: Realinho, Machado, Baptista and Martins; UCI Machine Learning Repository
terms: license not verified
url: https://raw.githubusercontent.com/shahriariit/opendataset/80e0971e0058181896fbc6ada68e0fdb7632d48f
files: [dropout_data.csv]
separator: "[,;]"  # Copies of this table use either delimiter.
skip_rows: 1
columns: [
  Marital status, Application mode, Application order, Course, Daytime/evening attendance,
  Previous qualification, Previous qualification (grade), Nacionality, Mother's qualification,
  Father's qualification, Mother's occupation, Father's occupation, Admission grade, Displaced,
  Educational special needs, Debtor, Tuition fees up to date, Gender, Scholarship holder,
  Age at enrollment, International, Curricular units 1st sem (credited),
  Curricular units 1st sem (enrolled), Curricular units 1st sem (evaluations),
  Curricular units 1st sem (approved), Curricular units 1st sem (grade),
  Curricular units 1st sem (without evaluations), Curricular units 2nd sem (credited),
  Curricular units 2nd sem (enrolled), Curricular units 2nd sem (evaluations),
  Curricular units 2nd sem (approved), Curricular units 2nd sem (grade),
  Curricular units 2nd sem (without evaluations), Unemployment rate, Inflation rate, GDP, Target,
]
categorical: [
  Marital status, Application mode, Course, Previous qualification, Nacionality,
  Mother's qualification, Father's qualification, Mother's occupation, Father's occupation,
]
