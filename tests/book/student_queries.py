"""What a student might type, and the places that answer it. The targets are model-labelled.

A target is a pattern for a hit's address. The list was written before the ranking: add to it, but
don't change a target to suit a result.
"""

QUERIES = {
    # Slips
    "Poison clumping": r"04-poisson|term-.*clumping",
    "Vapnick": r"02-known|bounds\.vapnik|term-VC",
    "Hoefding": r"where-hoeffding|one-coin|bounds\.hoeffding|term-Hoeffding",
    "Talagrande constants": r"talagrand-s-constants|a-sharper-theorem",
    "Rademaker complexity": r"fit-coin-flips|term-Rademacher",
    "corelation volume": r"07-correlation|term-correlation-volume",
    "dobule descent": r"#double-descent|12-since.*more-weights|term-double",
    "Sauers lemma": r"counting-what-nets|term-Sauer",
    "Pickand constant": r"pickands-constant|term-Pickands",
    "Euler charateristic": r"clumps-minus-holes|term-Euler",
    "fischer discriminant": r"two-clouds|fisher_discriminant|term-Fisher",
    "boostrap": r"draw-the-field|term-.*bootstrap|suprema\.bootstrap",
    "comittee machine": r"15-a-hidden|term-.*committee",
    "Ornstien Uhlenbeck": r"primers/fields|04-poisson|ornstein_uhlenbeck|term-Ornstein",
    # Numbers
    "6750": r"index\.html#start-here",
    "202000": r"index\.html#start-here|02-known",
    "13,884": r"when-a-net-fits-perfectly|#since-1995",
    "5.4 d": r"eq-39|eq-40|from-the-constant-to-a-sample|index\.html#start-here",
    "5.4d/eps^2": r"eq-39|from-the-constant-to-a-sample|index\.html#start-here",
    "4.758": r"14-the-constant",
    "where does 280 come from": r"the-worst-separation|eq-10$",
    "9.2": r"eq-5$|finding-the-edge",
    "11.79": r"15-a-hidden",
    # Questions
    "what is the VC dimension": r"counting-what-nets|term-VC",
    "difference between bundle and clump": r"bundle-over-clump|term-bundle|06-bundles.html#bundles",
    "why is there a cliff": r"why-there-is-a-cliff|#the-cliff",
    "how do I use my own csv file": r"11-your-own|command-line",
    "sample size calculator": r"calculator\.html",
    "laplace method": r"05-smooth.*laplace-s-method|term-Laplace",
    "normalized gap": r"term-normalised|three-different|own-spread|three-events",
    "typos in the paper": r"errata",
    "ridge regression": r"16-the-trained|ridge_error|term-ridge",
    "importance sampling": r"equality-as-a-sampler|pchlib\.rare|term-importance",
    "gradescope": r"instructors\.html#gradescope",
}
