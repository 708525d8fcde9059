_target_: skewmetric.datasets.packaged.Keel
name: keel/lymphography-normal-fibrosis
table: lymphography
size: {rows: 148, features: 18, classes: 2, smallest: 6, largest: 142}
