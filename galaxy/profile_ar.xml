<tool id="cdsift_profile_ar" name="cdsift signal profiles" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describe sequences by linear prediction and period 3</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0236"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        cdsift profile-ar '$sequences'
        -o '$profiles'
        --features '$features'
        --order $order
        --mapping '$advanced.mapping'
        #if str($advanced.window)
            --window $advanced.window
            --step $advanced.step
        #end if
        #if $advanced.model
            --model '$advanced.model'
        #end if
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="sequences"/>
        <param argument="--features" type="select" multiple="true" optional="false" label="Features">
            <option value="ar" selected="true">Autoregressive coefficients</option>
            <option value="hybrid" selected="true">The period-3 hybrid: all three below</option>
            <option value="sc">Spectral content</option>
            <option value="pwsr">Paired and weighted spectral rotation</option>
            <option value="amdf">Average magnitude difference</option>
        </param>
        <param argument="--order" type="integer" value="6" min="1" max="64" label="Autoregressive order" help="How many earlier bases predict the next."/>
        <section name="advanced" title="Advanced options">
            <param argument="--mapping" type="select" label="How bases become numbers">
                <option value="paired" selected="true">Two tracks: A against T, and C against G</option>
                <option value="indicator">A track for each base</option>
                <option value="zcurve">The three tracks of the Z curve</option>
                <option value="real">One track of four levels</option>
            </param>
            <param argument="--window" type="integer" optional="true" min="1" max="100000" label="Sliding window (bp)" help="Leave it empty for one row a sequence."/>
            <param argument="--step" type="integer" value="1" min="1" max="100000" label="Step of the window (bp)"/>
            <param argument="--model" type="data" format="json" optional="true" label="A model trained on these features" help="Adds the spectral rotation itself, with the phases that the model learned."/>
        </section>
    </inputs>
    <outputs>
        <data name="profiles" format="tsv" label="${tool.name} on ${on_string}: profiles"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="sequences" value="fragments.fa" ftype="fasta"/>
            <param name="features" value="amdf"/>
            <section name="advanced">
                <param name="window" value="100"/>
                <param name="step" value="50"/>
            </section>
            <output name="profiles">
                <assert_contents>
                    <has_text text="coding_200_1:51-150"/>
                    <has_n_lines n="601"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Treats DNA as a signal. The autoregressive coefficients describe its whole spectrum; the other features measure the
three-base period that codons give it.

**Example**

A row for each sequence::

  id            length  ar_paired_p6_AT_1  ...  sc      ...  label
  coding_100_1  100     0.1130241          ...  2.7100  ...  coding

Give the table to *cdsift train Gaussian mixtures*, or to *cdsift train an SVM*.
    ]]></help>
    <citations>
        <expand macro="ar_citation"/>
    </citations>
</tool>
