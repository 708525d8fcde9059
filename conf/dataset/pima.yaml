_target_: skewmetric.datasets.packaged.Keel
name: pima
table: pima
size: {rows: 768, features: 8, classes: 2, smallest: 268, largest: 500}
credit: Smith et al. 1988
terms: cite the donors
note: Zero means "missing" in Plas, Pres, Skin, Insu and Mass, and is read as zero.
classes: {positive: diabetic, negative: healthy}
