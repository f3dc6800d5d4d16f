<tool id="cdsift_gmm_train" name="cdsift train Gaussian mixtures" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on feature tables, with cross-validation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        cdsift gmm-train
        @FEATURE_TABLES@
        #if str($advanced.components)
            --components $advanced.components
        #end if
        --max-components $advanced.max_components
        @TRAINING@
    ]]></command>
    <inputs>
        <expand macro="feature_tables"/>
        <section name="advanced" title="Advanced options">
            <param argument="--components" type="integer" optional="true" min="1" max="64" label="Gaussians in each mixture" help="Leave it empty to choose by the Bayesian information criterion."/>
            <param argument="--max-components" type="integer" value="16" min="1" max="64" label="The most that it may choose"/>
            <expand macro="training_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="training_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="table" value="profiles.tsv" ftype="tsv"/>
            <output name="model">
                <assert_contents>
                    <has_json_property_with_text property="name" text="eami_lags1to3-gmm"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits one mixture of Gaussians to each class. A sequence's score is the log of how much likelier its features are
under the coding mixture. Cross-validation keeps each gene or genomic block in one fold.

**Example**

Signal profiles of 100 bp fragments give a model with which *cdsift scan a genome* classifies each nucleotide.
    ]]></help>
    <citations>
        <expand macro="ar_citation"/>
    </citations>
</tool>
