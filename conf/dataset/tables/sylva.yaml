_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/sylva
table: covertype
size: {rows: 13086, features: 216, classes: 2, smallest: 805, largest: 12281}
credit: Agnostic Learning vs. Prior Knowledge challenge; derived from the Covertype table
terms: license not verified
note: Only the labeled training set of the challenge is used.
files: [sylva/sylva_train.data]
label_file: sylva/sylva_train.labels
separator: \s+
has_header: false
