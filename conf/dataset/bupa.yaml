_target_: skewmetric.datasets.packaged.Keel
name: bupa
table: bupa
size: {rows: 345, features: 6, classes: 2, smallest: 145, largest: 200}
credit: Forsyth, BUPA Medical Research 1990
terms: cite the donors
note: The label is the donor's train/test selector, not a diagnosis.
