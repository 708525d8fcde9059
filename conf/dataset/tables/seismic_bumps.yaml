_target_: skewmetric.datasets.recipes.TableRecipe
name: tables/seismic_bumps
size: {rows: 2578, features: 18, classes: 2, smallest: 170, largest: 2408}
credit: Sikora and Wrobel 2010
terms: ODC-PDDL as stated by the copy; the original's license is not verified
note: The source has removed the duplicate rows of UCI's version.
url: https://raw.githubusercontent.com/datasets/seismic-bumps/3fce9601eb79c2b272f54bb9532cc31d109b973a/data
files: [seismic-bumps.csv]
categorical: [seismic, seismoacoustic, shift, ghazard]
