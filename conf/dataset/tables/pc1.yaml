_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/pc1
size: {rows: 1107, features: 40, classes: 2, smallest: 76, largest: 1031}
credit: NASA Metrics Data Program; Shepperd et al. 2014; archived by Tantithamthavorn
terms: license not verified
url: https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/OriginalData/MDP
files: [PC1.arff]
