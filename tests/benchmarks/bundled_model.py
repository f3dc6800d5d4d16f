"""Rebuild the bundled model from the real genomes."""

from cdsift.models.registry import BUNDLED
from tests.benchmarks import inputs
from tests.benchmarks.common import run

# One genome a species, and at most two a genus. The human and vertebrate gene sets stay out, so that
# they and the human transcripts can serve as tests.
GENERA = {
    "Campylobacter": ["c_jejuni_11168"],
    "Caulobacter": ["c_crescentus"],
    "Escherichia": ["e_coli_k12"],
    "Francisella": ["f_novicida"],
    "Helicobacter": ["h_pylori"],
    "Mycobacterium": ["m_tuberculosis"],
    "Mycoplasma": ["m_pneumoniae", "m_pulmonis"],
    "Pseudomonas": ["p_fluorescens"],
    "Salmonella": ["s_enterica"],
    "Staphylococcus": ["s_aureus"],
    "Streptococcus": ["s_pneumoniae_r6", "s_pyogenes_nz131"],
    "Synechococcus": ["s_elongatus"],
    "Vibrio": ["v_cholerae"],
    "Methanococcus": ["m_maripaludis"],
    "Methanosarcina": ["m_acetivorans"],
    "Arabidopsis": ["a_thaliana_1pct"],
    "Drosophila": ["d_melanogaster_2R"],
    "Homo": ["human_chr20"],
    "Plasmodium": ["p_falciparum_chr1_2"],
    "Saccharomyces": ["s_cerevisiae"],
    "Ustilago": ["u_maydis"],
    "Zymoseptoria": ["z_tritici"],
}


def train(output, without=None):
    parents = [inputs.parents(name) for genus, names in GENERA.items() if genus != without for name in names]
    run("frame-train", *parents, "-o", output, "--examples", 2_000_000, "--seed", 1, "--name", "bundled")


if __name__ == "__main__":
    train(BUNDLED)
