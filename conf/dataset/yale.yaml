_target_: skewmetric.datasets.tables.ExternalMatrix
name: yale
size: {rows: 165, features: 1024, classes: 15, smallest: 11, largest: 11}
credit: Belhumeur, Hespanha and Kriegman 1997; cropped by Deng Cai
terms: research use, no redistribution
folder: yale
url: http://www.cad.zju.edu.cn/home/dengcai/Data/Yale/Yale_32x32.mat
file: Yale_32x32.mat
checksum: sha256:beb3cc9f448c1ab786583c8f5429368c299843ee88263f9650ed463004ef7633
