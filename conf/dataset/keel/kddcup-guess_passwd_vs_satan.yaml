_target_: skewmetric.datasets.packaged.Keel
name: keel/kddcup-guess_passwd_vs_satan
table: kddcup99
size: {rows: 1642, features: 41, classes: 2, smallest: 53, largest: 1589}
