"""All that `import cdsift` offers. Each call lives beside the code that its tool runs; docs/api.md describes them.

Keep to imports here, as `__init__.py` reads this file to learn where each name is.
"""

from cdsift.calling.calls import Calls as Calls
from cdsift.calling.calls import score as score
from cdsift.calling.calls import translate as translate
from cdsift.calling.training.calls import train_frame as train_frame
from cdsift.core.errors import CdsiftError as CdsiftError
from cdsift.core.errors import InputError as InputError
from cdsift.core.errors import UsageError as UsageError
from cdsift.core.gene import Gene as Gene
from cdsift.core.genetic_code import GeneticCode as GeneticCode
from cdsift.datasets.calls import fragments as fragments
from cdsift.datasets.calls import parents as parents
from cdsift.datasets.calls import read_sequences as read_sequences
from cdsift.datasets.calls import whole_segments as whole_segments
from cdsift.datasets.labelled_records import Labelled as Labelled
from cdsift.evaluation.calls import evaluate as evaluate
from cdsift.evaluation.calls import evaluate_genes as evaluate_genes
from cdsift.genes.calls import FoundGenes as FoundGenes
from cdsift.genes.calls import Region as Region
from cdsift.genes.calls import find_genes as find_genes
from cdsift.genes.calls import scan as scan
from cdsift.models.registry import load_model as load_model
from cdsift.models.registry import save_model as save_model
from cdsift.papers.ami.transformer import ProfileTransformer as ProfileTransformer
from cdsift.papers.calls import bamm_search as bamm_search
from cdsift.papers.calls import bamm_train as bamm_train
from cdsift.papers.calls import gmm_train as gmm_train
from cdsift.papers.calls import profile_ar as profile_ar
from cdsift.papers.calls import profile_eami as profile_eami
from cdsift.papers.calls import profiles as profiles
from cdsift.papers.calls import run_experiment as run_experiment
from cdsift.papers.calls import svm_train as svm_train
from cdsift.papers.calls import train as train
from cdsift.papers.calls import train_stack as train_stack
from cdsift.papers.report import write_report as write_report
