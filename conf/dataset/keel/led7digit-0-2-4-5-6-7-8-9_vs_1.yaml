_target_: skewmetric.datasets.packaged.Keel
name: keel/led7digit-0-2-4-5-6-7-8-9_vs_1
table: led7digit
size: {rows: 443, features: 7, classes: 2, smallest: 37, largest: 406}
