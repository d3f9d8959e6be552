import pandas as pd
import statsmodels.formula.api as smf

birds = pd.read_csv("../../fixtures/reference/data/penguins.csv")
smf.ols("body_mass ~ species * sex + flipper_length", birds).fit()
smf.ols("body_mass ~ species:flipper_length + sex:species", birds).fit()
smf.ols("body_mass ~ C(species, Treatment(reference='Gentoo')) * bill_depth", birds).fit()
smf.ols("body_mass ~ bill_length + I(bill_depth > 17)", birds).fit()
