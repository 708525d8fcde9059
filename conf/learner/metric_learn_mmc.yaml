_target_: metric_learn.MMC_Supervised
