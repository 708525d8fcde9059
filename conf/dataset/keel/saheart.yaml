_target_: skewmetric.datasets.packaged.Keel
name: keel/saheart
table: saheart
size: {rows: 462, features: 9, classes: 2, smallest: 160, largest: 302}
