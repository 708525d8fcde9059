_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/kc1
size: {rows: 2107, features: 21, classes: 2, smallest: 325, largest: 1782}
credit: NASA Metrics Data Program; Shepperd et al. 2014; archived by Tantithamthavorn
terms: license not verified
url: https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/OriginalData/MDP
files: [KC1.arff]
