import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

df = pd.read_csv("../../fixtures/reference/data/breast-cancer.csv")
smf.glm("diagnosis ~ radius + texture", data=df, family=sm.families.Binomial()).fit()
df["malignant"] = df.diagnosis.eq("malignant").astype(int)
smf.logit("malignant ~ radius + smoothness", data=df).fit()
