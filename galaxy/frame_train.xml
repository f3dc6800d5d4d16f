<tool id="cdsift_frame_train" name="cdsift train a frame-aware model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>like the ready one, on your own species</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        cdsift frame-train
        #for $genome in $parents
            '$genome'
        #end for
        -o '$model'
        --examples $advanced.examples
        --epochs $advanced.epochs
        #if $advanced.name
            --name ${shlex.quote(str($advanced.name))}
        #end if
        --seed $advanced.seed
        @THREADS@
    ]]></command>
    <inputs>
        <param name="parents" type="data" format="@FASTA@" multiple="true" label="Labelled genomes" help="From cdsift label a genome. Choose one species or many."/>
        <section name="advanced" title="Advanced options">
            <param argument="--examples" type="integer" value="400000" min="2000" max="20000000" label="Windows to draw for each round"/>
            <param argument="--epochs" type="integer" value="3" min="1" max="1000" label="Rounds of training"/>
            <expand macro="text" argument="--name" label="Model name" help="What reports call the model."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="model" format="json" label="${tool.name} on ${on_string}: model"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="parents" value="parents.fa.gz" ftype="fasta.gz"/>
            <section name="advanced">
                <param name="examples" value="10000"/>
            </section>
            <output name="model">
                <assert_contents>
                    <has_json_property_with_text property="kind" text="frame"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains the kind of model that cdsift ships with, which finds strand and frame as well as calling sequences coding.
Train your own if you have an annotated relative of your organism: it will be more accurate there.

**Example**

Label the genomes of two related yeasts, train on both, and give the model to *cdsift score sequences* or
*cdsift scan a genome* for a third.
    ]]></help>
    <citations>
        <expand macro="cdsift_citation"/>
    </citations>
</tool>
