<tool id="cdsift_svm_train" name="cdsift train an SVM" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on feature tables, with cross-validation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        cdsift svm-train
        @FEATURE_TABLES@
        --classifier '$classifier'
        --kernel '$kernel'
        #if str($advanced.best)
            --best $advanced.best
        #end if
        #if str($advanced.cost)
            --cost $advanced.cost
        #end if
        @TRAINING@
    ]]></command>
    <inputs>
        <expand macro="feature_tables"/>
        <param argument="--classifier" type="select" label="Classifier">
            <option value="svm" selected="true">Support vector machine</option>
            <option value="centroid">Nearest class centroid: simpler, and less accurate</option>
        </param>
        <param argument="--kernel" type="select" label="Kernel">
            <option value="linear" selected="true">Linear: for profiles</option>
            <option value="poly">Cubic: for stacking the scores of Markov chains</option>
        </param>
        <section name="advanced" title="Advanced options">
            <param argument="--best" type="integer" optional="true" min="1" label="Keep only the best few inputs" help="How many of the chains and profiles to keep. They are chosen inside each fold."/>
            <param argument="--cost" type="float" optional="true" min="0" label="Penalty for errors (C)" help="Leave it empty for the default."/>
            <expand macro="training_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="training_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="table" value="profiles.tsv" ftype="tsv"/>
            <section name="advanced">
                <param name="name" value="it's $(mine)"/>
            </section>
            <output name="model">
                <assert_contents>
                    <has_json_property_with_text property="name" text="it's $(mine)"/>
                </assert_contents>
            </output>
            <output name="scores">
                <assert_contents>
                    <has_n_lines n="201"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains a classifier on labelled features, and measures it by cross-validation: each fragment is scored by a model
that saw nothing of its gene or genomic block. The saved model is then trained on all the fragments.

**Example**

Profiles of 2,000 coding and 2,000 non-coding fragments give:

- a **model**, for *cdsift score sequences*;
- **cross-validation scores**, for *cdsift report accuracy*.
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
        <expand macro="bamm_citation"/>
    </citations>
</tool>
