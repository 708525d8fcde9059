_target_: skewmetric.datasets.packaged.Keel
name: keel/led7digit
table: led7digit
size: {rows: 500, features: 7, classes: 10, smallest: 37, largest: 57}
