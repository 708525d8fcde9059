_target_: skewmetric.datasets.packaged.Keel
name: keel/mammographic
table: mammographic
size: {rows: 830, features: 5, classes: 2, smallest: 403, largest: 427}
