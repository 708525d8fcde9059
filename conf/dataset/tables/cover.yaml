_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/cover
table: covertype
size: {rows: 286048, features: 10, classes: 2, smallest: 2747, largest: 283301}
credit: ADBench's anomaly detection version of the Covertype table
terms: license not verified; ADBench is under BSD-2-Clause
url: https://raw.githubusercontent.com/Minqi824/ADBench/3dac8221081e190f157d78e93bfa8867f90d0965/adbench/datasets/Classical
files: [10_cover.npz]
has_header: false
